// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

abstract contract BankBase is Governed {
    mapping(address => uint256) public totals;
    mapping(address => uint256) public prices;
    mapping(address => mapping(address => uint256)) public balances;

    function deposit(address token, uint256 amount) external {
        IERC20(token).transferFrom(msg.sender, address(this), amount);
        balances[token][msg.sender] += amount;
        totals[token] += amount;
    }

    function withdraw(address token, uint256 amount) external {
        require(amount <= totals[token] * ratio / WAD);
        balances[token][msg.sender] -= amount;
        totals[token] -= amount;
        IERC20(token).transfer(msg.sender, amount);
    }

    function sweep(address token) external onlyOwner {
        uint256 surplus = IERC20(token).balanceOf(address(this)) - totals[token];
        IERC20(token).transfer(owner, surplus * ratio / WAD);
    }

    function trade(address sold, address bought, uint256 amount) external {
        balances[sold][msg.sender] -= amount;
        balances[bought][msg.sender] += quote(sold, bought, amount);
    }

    function quote(address sold, address bought, uint256 amount) public view returns (uint256) {
        return amount * prices[sold] / prices[bought];
    }
}
