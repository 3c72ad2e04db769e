// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

abstract contract PoolBase is Governed {
    IERC20 public token0;
    IERC20 public token1;
    uint256 public reserve0;
    uint256 public reserve1;
    mapping(address => uint256) public owed0;
    mapping(address => uint256) public owed1;

    function sync() external {
        reserve0 = token0.balanceOf(address(this));
        reserve1 = token1.balanceOf(address(this));
    }

    function swap(bool zeroForOne, uint256 amountIn) external {
        (IERC20 tokenIn, IERC20 tokenOut) = zeroForOne ? (token0, token1) : (token1, token0);
        (uint256 reserveIn, uint256 reserveOut) = zeroForOne ? (reserve0, reserve1) : (reserve1, reserve0);
        tokenIn.transferFrom(msg.sender, address(this), amountIn);
        tokenOut.transfer(msg.sender, amountIn * reserveOut / (reserveIn + amountIn));
    }

    function provide(uint256 amount0) external {
        uint256 amount1 = amount0 * reserve1 / reserve0;
        token0.transferFrom(msg.sender, address(this), amount0);
        token1.transferFrom(msg.sender, address(this), amount1);
        reserve0 += amount0;
        reserve1 += amount1;
        owed0[msg.sender] += amount0 * ratio / WAD;
        owed1[msg.sender] += amount1 * ratio / WAD;
    }

    function collect() external {
        token0.transfer(msg.sender, owed0[msg.sender] * ratio / WAD);
        token1.transfer(msg.sender, owed1[msg.sender]);
        owed0[msg.sender] = 0;
        owed1[msg.sender] = 0;
    }
}
