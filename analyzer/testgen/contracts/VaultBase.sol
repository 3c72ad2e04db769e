// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Common.sol";

abstract contract VaultBase is Governed {
    IERC20 public asset;
    uint256 public totalShares;
    uint256 public lent;
    mapping(address => uint256) public sharesOf;
    mapping(address => uint256) public loans;

    function deposit(uint256 assets) external {
        uint256 shares = totalShares == 0 ? assets : toShares(assets);
        asset.transferFrom(msg.sender, address(this), assets);
        totalShares += shares;
        sharesOf[msg.sender] += shares;
    }

    function redeem(uint256 shares) external {
        uint256 assets = toAssets(shares);
        totalShares -= shares;
        sharesOf[msg.sender] -= shares;
        asset.transfer(msg.sender, assets * ratio / WAD);
    }

    function lend(address to, uint256 assets) external onlyOwner {
        require(assets <= managed() * ratio / WAD);
        lent += assets;
        loans[to] += assets;
        asset.transfer(to, assets);
    }

    function repay(uint256 assets) external {
        asset.transferFrom(msg.sender, address(this), assets);
        lent -= assets;
        loans[msg.sender] -= assets;
    }

    function managed() public view returns (uint256) {
        return asset.balanceOf(address(this)) + lent;
    }

    function toShares(uint256 assets) internal view returns (uint256) {
        return assets * totalShares / managed();
    }

    function toAssets(uint256 shares) internal view returns (uint256) {
        return shares * managed() / totalShares;
    }
}
